description: everything, with pruning and the guard
extend: stock
plugin: on
