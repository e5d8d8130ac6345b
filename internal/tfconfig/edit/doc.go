// Package edit changes source files by byte range, so that every other byte stays as its author
// left it. It returns the new content and a patch, and never writes a file.
package edit
