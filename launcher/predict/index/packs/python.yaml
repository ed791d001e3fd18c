name: Python
when: [pyproject.toml, setup.py, "*.py"]
together:
  - ["*.py", "*.pyi"]
  - [models.py, serializers.py, admin.py, forms.py, schemas.py]
  - [views.py, urls.py, serializers.py]
words:
  dependency upgrade bump packaging: [pyproject.toml, setup.py, setup.cfg, "requirements*.txt"]
  lint linter ruff mypy: [pyproject.toml, .pre-commit-config.yaml]
  fixture: [conftest.py]
