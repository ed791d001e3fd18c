package config

import (
	"encoding"
	"reflect"
	"slices"
	"strings"

	"claudecut/launcher/ui"
)

// field is a struct field under its dotted key.
type field struct {
	key   string
	tag   reflect.StructTag
	value reflect.Value
}

func fields(v reflect.Value, prefix string) []field {
	var all []field
	for i := range v.NumField() {
		tag := v.Type().Field(i).Tag
		switch name, option, _ := strings.Cut(tag.Get("yaml"), ","); {
		case option == "inline":
			all = append(all, fields(v.Field(i), prefix)...)
		case name != "" && name != "-":
			all = append(all, field{join(prefix, name), tag, v.Field(i)})
		}
	}
	return all
}

// leaves is fields with every section opened.
func leaves(v reflect.Value, prefix string) []field {
	var all []field
	for _, f := range fields(v, prefix) {
		if _, scalar := f.value.Addr().Interface().(encoding.TextUnmarshaler); !scalar && f.value.Kind() == reflect.Struct {
			all = append(all, leaves(f.value, f.key)...)
		} else {
			all = append(all, f)
		}
	}
	return all
}

func join(prefix, name string) string { return strings.TrimPrefix(prefix+"."+name, ".") }

func suggestKey(key string, known []field) string {
	var keys []string
	for _, f := range known {
		if strings.HasSuffix(f.key, "."+key) {
			return ui.Suggest(f.key, []string{f.key})
		}
		if !slices.Contains(keys, f.key) {
			keys = append(keys, f.key)
		}
	}
	if len(keys) > 20 && ui.Closest(key, keys) == "" {
		return "claudecut config lists the keys"
	}
	return ui.Suggest(key, keys)
}
