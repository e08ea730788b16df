package diff

// groupBy collects the values that share a key. It also returns the keys, in the order in which they first come.
func groupBy[T any, K comparable](values []T, keyOf func(T) K) ([]K, map[K][]T) {
	var keys []K
	byKey := map[K][]T{}
	for _, value := range values {
		key := keyOf(value)
		if byKey[key] == nil {
			keys = append(keys, key)
		}
		byKey[key] = append(byKey[key], value)
	}
	return keys, byKey
}
