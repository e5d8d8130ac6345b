// Package match pairs values as a configuration writes them with those in a plan,
// which a provider may have converted, reordered and filled with defaults.
package match
