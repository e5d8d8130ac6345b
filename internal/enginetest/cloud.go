package enginetest

import (
	"encoding/json"
	"os"
	"time"
)

// Thing is the remote object of a fake_thing. A zero field is an unset attribute.
type Thing struct {
	ID string `json:"id"`
	// Revision is computed: it counts the provider's writes.
	Revision int `json:"revision"`
	// Name and Zone force a replacement.
	Name string `json:"name"`
	Zone string `json:"zone,omitzero"`
	// Image forces a replacement, and is read back as a digest.
	Image string `json:"image,omitzero"`
	// Tier is read back in upper case.
	Tier string `json:"tier,omitzero"`
	Note string `json:"note,omitzero"`
	Size int    `json:"size,omitzero"`
	// Policy is for a JSON document.
	Policy string `json:"policy,omitzero"`
	// Secret is sensitive.
	Secret string            `json:"secret,omitzero"`
	Tags   map[string]string `json:"tags"`
	// Labels is read back as empty where it is null.
	Labels map[string]string `json:"labels"`
	// Users is a set, and Steps is a list.
	Users []string `json:"users"`
	Steps []string `json:"steps"`
	// Rules is a set of rule blocks, and Disks is a list of disk blocks.
	Rules []Rule `json:"rules"`
	Disks []Disk `json:"disks"`
}

// Rule is a rule block.
type Rule struct {
	Name string `json:"name"`
	Port int    `json:"port,omitzero"`
}

// Disk is a disk block.
type Disk struct {
	Name string `json:"name"`
	Size int    `json:"size,omitzero"`
}

type cloud struct {
	Created int              `json:"created"`
	Things  map[string]Thing `json:"things"`
	Reads   map[string]int   `json:"reads"`
}

func (s *Stack) cloud() cloud {
	s.t.Helper()
	content, err := os.ReadFile(s.cloudFile)
	s.must(err)
	var c cloud
	s.must(json.Unmarshal(content, &c))
	return c
}

func (s *Stack) editCloud(edit func(byID map[string]Thing)) {
	s.t.Helper()
	c := s.cloud()
	edit(c.Things)
	content, err := json.Marshal(c)
	s.must(err)
	s.must(os.WriteFile(s.cloudFile, content, 0o600))
}

// Things returns the remote objects, by name.
func (s *Stack) Things() map[string]Thing {
	s.t.Helper()
	byName := map[string]Thing{}
	for _, thing := range s.cloud().Things {
		if _, taken := byName[thing.Name]; taken {
			s.t.Fatalf("two things are named %s", thing.Name)
		}
		byName[thing.Name] = thing
	}
	return byName
}

// Thing returns the remote object with the given name, which must exist.
func (s *Stack) Thing(name string) Thing {
	s.t.Helper()
	thing, exists := s.Things()[name]
	if !exists {
		s.t.Fatalf("no thing is named %s", name)
	}
	return thing
}

// Reads returns how often the provider has read the named thing.
func (s *Stack) Reads(name string) int {
	s.t.Helper()
	return s.cloud().Reads[name]
}

// Change changes a remote object behind the engine's back.
func (s *Stack) Change(name string, change func(*Thing)) {
	s.t.Helper()
	thing := s.Thing(name)
	change(&thing)
	s.editCloud(func(byID map[string]Thing) { byID[thing.ID] = thing })
}

// Remove deletes a remote object behind the engine's back.
func (s *Stack) Remove(name string) {
	s.t.Helper()
	s.editCloud(func(byID map[string]Thing) { delete(byID, s.Thing(name).ID) })
}

// Operation is a kind of request that the provider makes.
type Operation string

// The operations. Writing is a create, an update or a delete.
const (
	Reading Operation = "read"
	Writing Operation = "write"
)

// Fail makes an operation on the named thing fail with a message, until mend is called.
func (s *Stack) Fail(op Operation, name, message string) (mend func()) {
	s.t.Helper()
	return s.steer(".fail-"+string(op)+"-"+name, message)
}

// StoreFailures makes the provider write an update that fails into state all the same, until undo is called.
func (s *Stack) StoreFailures() (undo func()) {
	s.t.Helper()
	return s.steer(".store-failures", "")
}

// Stall makes an operation on the named thing wait until release is called.
func (s *Stack) Stall(op Operation, name string) (release func()) {
	s.t.Helper()
	_ = os.Remove(s.cloudFile + ".waiting") // only there after an earlier stall
	return s.steer(".wait-"+string(op)+"-"+name, "")
}

func (s *Stack) steer(suffix, content string) (undo func()) {
	s.t.Helper()
	s.must(os.WriteFile(s.cloudFile+suffix, []byte(content), 0o600))
	undo = func() { _ = os.Remove(s.cloudFile + suffix) } // the test may have undone it already
	s.t.Cleanup(undo)
	return undo
}

// AwaitStall returns once the provider has reached the stalled operation.
func (s *Stack) AwaitStall() {
	s.t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(s.cloudFile + ".waiting"); err == nil {
			return
		}
	}
	s.t.Fatal("the provider never reached the stalled operation")
}
