package evidence

import (
	"cmp"
	"maps"

	"reviewer/review/code"
)

// Where a partition is too large to hold, related code is sought in a part of it. This file chooses that part.

// maxNeighbours is how many files are read because their paths are next to those of the focuses, which share them.
const maxNeighbours = 1000

// around returns the wanted partitions, or their parts around f.
func (c *collector) around(f *code.File, wanted func(code.PartitionKey) bool) []*code.Partition {
	neighbours := 0
	if c.isFocused[f] {
		neighbours = maxNeighbours / len(c.isFocused)
	}
	return c.partitions(wanted, func(s *code.Partition) (*code.Partition, error) {
		return c.tree.Around(c.ctx, s, f, neighbours)
	})
}

// usersAnywhere returns the wanted partitions, or their files that hold d's name, however far away they are. It may read
// every file, so it is for the changes that break a distant user: a removal, and a new signature.
func (c *collector) usersAnywhere(d *code.Declaration, wanted func(code.PartitionKey) bool) []*code.Partition {
	if d.Local || isFolderPrivate(d) {
		return c.around(d.File, wanted)
	}
	return c.partitions(wanted, func(s *code.Partition) (*code.Partition, error) {
		return c.tree.Holding(c.ctx, s, d.File, d.Name, maxUsingFiles)
	})
}

func (c *collector) partitions(
	wanted func(code.PartitionKey) bool, read func(*code.Partition) (*code.Partition, error),
) (parts []*code.Partition) {
	whole, err := c.tree.Partitions(func(s *code.Partition) bool { return wanted(s.PartitionKey) })
	c.err = cmp.Or(c.err, err)
	for _, s := range whole {
		if c.err != nil {
			return nil
		}
		var part *code.Partition
		part, c.err = read(s)
		if c.err == nil {
			parts = append(parts, part.With(maps.Keys(c.isFocused)))
		}
	}
	return parts
}

// visiblePartitions returns the partitions whose names f can use.
func (c *collector) visiblePartitions(f *code.File) []*code.Partition {
	if c.visible[f] == nil {
		c.visible[f] = c.around(f, visibleFrom(f))
	}
	return c.visible[f]
}

// visibleFrom selects the partitions whose names f can use. Tests use the product's names, but not the other way round.
func visibleFrom(f *code.File) func(code.PartitionKey) bool {
	return func(k code.PartitionKey) bool {
		return k.Family == f.Partition.Family && k.Tier <= min(f.Partition.Tier, code.TestTier)
	}
}
