// Package overlay writes the temporary override files that keep ignored values out of the next plan.
package overlay
