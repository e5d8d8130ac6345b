package baseline

// Open is Load for a file's content, which spares the tests the disk.
func (s Store) Open(content []byte) (*Baseline, error) {
	c, err := s.open(content)
	return c.baseline, err
}

// Edited is UpdateFile for a file's content.
func (s Store) Edited(content []byte, edit func(*Baseline)) ([]byte, error) {
	return s.edited(content, edit)
}
