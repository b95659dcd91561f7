package engine

import "reflect"

// rewriteStrings applies rewrite to every plain string that can be reached from a pointer.
// Named string types, such as a status or an encoded screen, are left alone.
func rewriteStrings(pointer any, rewrite func(string) string) {
	var visit func(reflect.Value)
	visit = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.String:
			if v.Type() == reflect.TypeFor[string]() && v.CanSet() {
				v.SetString(rewrite(v.String()))
			}
		case reflect.Pointer:
			visit(v.Elem())
		case reflect.Struct:
			for _, field := range v.Fields() {
				visit(field)
			}
		case reflect.Slice:
			for i := range v.Len() {
				visit(v.Index(i))
			}
		case reflect.Map:
			for _, key := range v.MapKeys() {
				value := reflect.New(v.Type().Elem()).Elem()
				value.Set(v.MapIndex(key))
				visit(value)
				v.SetMapIndex(key, value)
			}
		case reflect.Interface:
			if !v.IsNil() {
				value := reflect.New(v.Elem().Type()).Elem()
				value.Set(v.Elem())
				visit(value)
				v.Set(value)
			}
		}
	}
	visit(reflect.ValueOf(pointer))
}
