package exact

import (
	"slices"

	"github.com/tfsift/tfsift/model"
)

// graph follows the dependencies between blocks, as targeting does.
type graph struct {
	config model.Config
	direct map[model.Block][]model.Block
}

func newGraph(config model.Config) graph {
	return graph{config: config, direct: map[model.Block][]model.Block{}}
}

func (g graph) dependencies(block model.Block) []model.Block {
	blocks, known := g.direct[block]
	if !known {
		declaration, _ := g.config.Declaration(block)
		blocks = declaration.DependsOn
		g.direct[block] = blocks
	}
	return blocks
}

// upstream returns the blocks that any of starts depends on, each with one start that does.
func (g graph) upstream(starts []model.Block) map[model.Block]model.Block {
	neededBy := map[model.Block]model.Block{}
	var visit func(block, start model.Block)
	visit = func(block, start model.Block) {
		for _, dependency := range g.dependencies(block) {
			if _, seen := neededBy[dependency]; !seen {
				neededBy[dependency] = start
				visit(dependency, start)
			}
		}
	}
	visited := map[model.Block]bool{}
	for _, start := range starts {
		if !visited[start] {
			visited[start] = true
			visit(start, start)
		}
	}
	return neededBy
}

// dependsOnAny returns a test for blocks that depend on one that is marked, directly or not.
func (g graph) dependsOnAny(marked func(model.Block) bool) func(model.Block) bool {
	answers := map[model.Block]bool{}
	var depends func(model.Block) bool
	depends = func(block model.Block) bool {
		answer, known := answers[block]
		if known {
			return answer
		}
		answers[block] = false // ends a cycle, which module inputs and outputs can seem to make
		for _, dependency := range g.dependencies(block) {
			if marked(dependency) || depends(dependency) {
				answers[block] = true
				return true
			}
		}
		return false
	}
	return depends
}

// reachesThroughData reports whether one block depends on another with nothing between them but data sources.
func (g graph) reachesThroughData(from, to model.Block) bool {
	for queue, next := []model.Block{from}, 0; next < len(queue); next++ {
		for _, dependency := range g.dependencies(queue[next]) {
			if dependency == to {
				return true
			}
			if dependency.Mode == model.Data && !slices.Contains(queue, dependency) {
				queue = append(queue, dependency)
			}
		}
	}
	return false
}

func blocksOf(addresses []model.Address) []model.Block {
	blocks := make([]model.Block, len(addresses))
	for i, address := range addresses {
		blocks[i] = address.Block()
	}
	return blocks
}

// setOf returns a set of items.
func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// distinct returns the items in their order, without those that came before.
func distinct[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	var kept []T
	for _, item := range items {
		if !seen[item] {
			seen[item], kept = true, append(kept, item)
		}
	}
	return kept
}

// groupBy splits items by a key, and keeps their order.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	positions := map[K]int{}
	for _, item := range items {
		k := key(item)
		at, seen := positions[k]
		if !seen {
			at, positions[k], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}
