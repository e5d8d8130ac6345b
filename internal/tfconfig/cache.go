package tfconfig

// Cache remembers what has been worked out about a configuration. The zero Cache is empty. It is not safe for concurrent use.
type Cache[K comparable, V any] struct{ values map[K]V }

// Get returns the value for a key, and computes it only the first time.
func (c *Cache[K, V]) Get(key K, compute func() V) V {
	value, known := c.values[key]
	if !known {
		value = compute()
		c.set(key, value)
	}
	return value
}

// GetRecursive is Get for a computation that may ask for its own key, as a local that refers to itself does. It then gets inCycle.
func (c *Cache[K, V]) GetRecursive(key K, inCycle V, compute func() V) V {
	return c.Get(key, func() V {
		c.set(key, inCycle)
		return compute()
	})
}

func (c *Cache[K, V]) set(key K, value V) {
	if c.values == nil {
		c.values = map[K]V{}
	}
	c.values[key] = value
}

// Len returns the number of values.
func (c *Cache[K, V]) Len() int { return len(c.values) }
