package rootmodule

import (
	"strings"
	"sync/atomic"

	"github.com/tfsift/tfsift/internal/origin"
	"github.com/tfsift/tfsift/model"
)

// Isolation is what the engine is asked about knock-ons that may hide an edit, and what it says.
// The screen has it asked while a review goes on, so both are atomic.
type Isolation struct {
	// Question is set by [Root.Classify].
	Question atomic.Pointer[origin.Question]
	Answer   atomic.Pointer[IsolatedPlan]
}

// IsolatedPlan is the plan that an [origin.Question] asks for, or why there is none.
type IsolatedPlan struct {
	Plan    *model.Plan
	Failure error
}

func (i *Isolation) plan() *model.Plan {
	if answer := i.Answer.Load(); answer != nil {
		return answer.Plan
	}
	return nil
}

// Warnings says why there is no answer, if the engine failed to give one.
func (i *Isolation) Warnings() []string {
	answer := i.Answer.Load()
	if answer == nil || answer.Failure == nil {
		return nil
	}
	return []string{"Some knock-ons may hide an edit, and the plan with -refresh=false that would tell could not be made: " +
		strings.Join(strings.Fields(answer.Failure.Error()), " ")}
}
