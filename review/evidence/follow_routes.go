package evidence

import (
	"regexp"
	"slices"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

const (
	maxRoutes       = 8  // searched for one file's changes
	maxRequests     = 12 // a route in more places links nothing in particular
	annotationLines = 8  // above a function, where its route may stand
)

var (
	// routeLiteral matches a string that is the path of an endpoint, such as "/users/{id}/roles".
	routeLiteral = regexp.MustCompile(`["'](/[\w/{}<>:-]+)["']`)
	// routeParameter matches the segments of such a path that a client fills in.
	routeParameter = regexp.MustCompile(`/[{<:][^/]*`)
)

// followRoutes offers the clients of the endpoints that the focus's functions serve, in any language. No name links
// the two sides, but both spell out the path.
func (c *collector) followRoutes(s *focus) {
	if s.file == nil || s.file.Partition.Tier != code.ProductTier {
		return
	}
	searched := map[string]bool{}
	for _, touched := range s.touched {
		for _, route := range c.routesTo(touched.Declaration) {
			if !searched[route] && len(searched) < maxRoutes {
				searched[route] = true
				c.offerUses(c.requestsOf(s.file, route), touched.weight*0.8, "requests "+route)
			}
		}
	}
}

// routesTo returns the routes that lead to a function: those that it is registered under, and those in the annotations
// of the function or of its callers in the same file.
func (c *collector) routesTo(d *code.Declaration) []string {
	if d.Kind != lang.Function {
		return nil
	}
	routes := annotatedRoutes(d)
	for _, u := range c.usersOf(d) {
		switch {
		case !u.call:
			routes = append(routes, routesOn(u.file, u.line)...)
		case u.file == d.File && u.within != nil:
			routes = append(routes, annotatedRoutes(u.within)...)
		}
	}
	return routes
}

func annotatedRoutes(d *code.Declaration) (routes []string) {
	for line := d.Start - 1; line >= max(1, d.Start-annotationLines) && isCommentOrAnnotation(d.File, line); line-- {
		if !d.File.IsComment(line) {
			routes = append(routes, routesOn(d.File, line)...)
		}
	}
	return routes
}

// routesOn returns the routes on a line that have a fixed part to search for.
func routesOn(f *code.File, line int) (routes []string) {
	for _, match := range routeLiteral.FindAllStringSubmatch(lex.Clip(f.RawTextOf(line, line), maxLineBytes), -1) {
		route := strings.TrimSuffix(match[1], "/")
		if len(fixedPart(route)) >= minKeyBytes && f.IsUnmasked(match[1], line) {
			routes = append(routes, route)
		}
	}
	return routes
}

// fixedPart returns the longest part of a route that has no parameter.
func fixedPart(route string) string {
	return slices.MaxFunc(routeParameter.Split(route, -1), func(a, b string) int { return len(a) - len(b) })
}

// requestPattern matches the end of a URL that a client builds for a route. A parameter's place starts with a sign,
// as ${id}, %s and " + id do.
func requestPattern(route string) *regexp.Regexp {
	parts := routeParameter.Split(route, -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	pattern := strings.Join(parts, `/[^/\w\n][^/\n]*`)
	if parts[len(parts)-1] != "" {
		pattern += "/?[\"'`?]"
	}
	return regexp.MustCompile(pattern) // a route is ASCII, and quoted
}

// requestsOf returns the lines of other files that build a URL for a route.
func (c *collector) requestsOf(from *code.File, route string) (uses []use) {
	partitions := c.around(from, func(k code.PartitionKey) bool {
		return k.Family != code.ProseFamily && k.Tier == code.ProductTier
	})
	request := requestPattern(route)
	fixed := fixedPart(route)
	for _, f := range nearest(from, partitions, fixed) {
		for _, offset := range c.shared.offsetsIn(f, fixed) {
			line := f.LineAt(offset)
			// An annotation declares another endpoint.
			if f == from || f.Imports().Lines[line] || isCommentOrAnnotation(f, line) {
				continue
			}
			if request.MatchString(lex.Clip(f.RawTextOf(line, line), maxLineBytes)) && f.IsUnmasked(fixed, line) {
				uses = append(uses, use{reference{file: f, within: f.EnclosingDeclaration(line), name: fixed}, line, 1})
			}
		}
	}
	if len(uses) > maxRequests {
		return nil
	}
	return uses
}
