package baseline

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tfsift/tfsift/model"
)

func TestTheTextInStateGivesBackWhatWasWritten(t *testing.T) {
	for _, count := range []int{0, 3, 200} {
		written := &Baseline{contents: contents{
			Whole: count > 0, Objects: records{}, Variables: map[place]fingerprint{"vvvvv": falsePrint},
			Outputs: map[place]outputRecord{"ooooo": {Held: "2$SALTSALT$hhhhhh"}}, AppliedAnswers: map[place]fingerprint{"ddddd": "hhhhhh"},
			OldAddresses: map[string][]string{`a.b["x=1&	"]`: {"a.older", `module.m["é"].a.old[0]`}},
		}}
		for i := range count {
			written.Last = written.addApply(model.Apply{Branch: "fix/50%", By: "Zoë\tO'Neil\n", Dirty: i%2 == 0, Time: time.Unix(int64(i), 0).UTC()})
			leaves := map[place]entry{"aaaaa": inStepWith(falsePrint), "bbbbb": {asked: zeroPrint, stored: zeroPrint, unverified: true, prior: null}}
			text := encode(&snapshot{id: "iiiiii", leaves: leaves, complete: true, hasFormulas: true, planned: i%3 == 0, by: []applyKey{written.Last}})
			for _, address := range []string{`a.b%d["(@1!, [2]"]`, "a.b%d[0]", "a.b%d[1]", "a.b%d[10]"} {
				written.Objects[fmt.Sprintf(address, i)] = text
			}
		}
		read, err := decodeState(written.EncodeForState())
		if err != nil || read.salt != "SALTSALT" || !reflect.DeepEqual(read.contents, written.contents) {
			t.Errorf("%d applies: got %v, %v\nwant %v", count, read, err, written.contents)
		}
	}
}

func TestRecordsOfOneFormShareALineAndKeepTheirHashes(t *testing.T) {
	written := records{}
	for i, address := range []string{"a.b[0]", "a.b[1]", "a.b[10]", "a.b[2]", `a.c["'0'&"]`, "a.d"} {
		written[address] = record(fmt.Sprintf("id%04d,unseen aaaaa=id%04[1]d bbbbb=shared ccccc=2$SALTSALT$-_%04d", i, i%2))
	}
	lines, read := written.lines(), records{}
	if read.addLines(lines); !reflect.DeepEqual(read, written) || strings.Count(lines, "shared") != 1 {
		t.Errorf("got %v from %s", read, lines)
	}
}
