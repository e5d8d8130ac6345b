// Package eval works out what a configuration's expressions give, and what they read.
//
// [New] joins sources with a plan. [Config.Setting] and [Config.Declaration] answer in the terms
// of package model. [Config.Locate] and [Config.Body] lead to the expressions themselves.
// What cannot be worked out is unknown.
package eval
