// Package planparse reads what Terraform and OpenTofu write: plan JSON, saved
// plans and provider schemas.
//
// It guarantees that
//
//   - a plan is read whole or not at all, and no planned work is left out;
//   - numbers are exact;
//   - every sensitive value in a result is marked, and so is every copy of one;
//   - a string that only looks like a credential does not print, nor does a copy of a short secret (see [model.Value.MarkCredential]);
//   - no error quotes a value from the input.
//
// Input is streamed, and an unchanged object is not kept decoded, so memory follows the
// number of changes and not the size of the plan.
package planparse
