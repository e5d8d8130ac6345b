// Package tfconfig reads the source files of a root module and of the modules that it calls.
//
// [Load] and [LoadSaved] give [Sources], which depend on no plan and never change. Native syntax
// and JSON come out in one form, with override files merged in. A missing or broken file costs
// detail, never correctness. Package eval works out values, and package edit changes text.
package tfconfig
