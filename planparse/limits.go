package planparse

// The limits on input. Each is far above what an engine writes for a real configuration.
const (
	maxInput = 2 << 30   // bytes of text, after any decompression
	maxValue = 128 << 20 // bytes of one resource's JSON, or of one string
	maxLog   = 64 << 20  // bytes of other text before, between or after documents
	maxDepth = 1000      // levels of nesting

	// Gzip may expand freely up to freeExpansion bytes, and maxExpansion-fold past that.
	freeExpansion = 64 << 20
	maxExpansion  = 500

	maxZipFiles = 100_000
	maxUnzipped = 1 << 30 // bytes of all files in a saved plan
)
