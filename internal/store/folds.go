package store

import "path/filepath"

// A foldTrail follows findings into the later runs that they were folded into. It reads each file once.
type foldTrail struct {
	listing    *Listing
	isReadable func(dir string) bool
	rulings    map[string]map[string][]Ruling // by the run's folder and the finding's id
}

func (l *Listing) newFoldTrail() *foldTrail {
	isReadable := func(dir string) bool {
		_, err := l.Store.Read(dir)
		return err == nil
	}
	return &foldTrail{l, memoize(isReadable), map[string]map[string][]Ruling{}}
}

func (t *foldTrail) rulingsOn(dir, id string) ([]Ruling, error) {
	if t.rulings[dir] == nil {
		state, err := t.listing.state(dir)
		if err != nil {
			return nil, err
		}
		t.rulings[dir] = state.rulingsByFinding()
	}
	return t.rulings[dir][id], nil
}

// follow returns the folder and the id of the finding that stands for one, which may be that one itself.
func (t *foldTrail) follow(dir, id string) (string, string, error) {
	visited := map[string]bool{}
	for !visited[dir] {
		visited[dir] = true
		rulings, err := t.rulingsOn(dir, id)
		if err != nil {
			return "", "", err
		}
		for _, ruling := range rulings {
			into := t.listing.Store.dirOf(filepath.Base(ruling.Into))
			if ruling.Outcome == Folded && t.isReadable(into) {
				dir = into
				id = ruling.IntoID
				break
			}
		}
	}
	return dir, id, nil
}

// rulingBehind returns the last ruling on a finding, wherever it is stored. It is zero if there is none.
func (t *foldTrail) rulingBehind(dir string, f *FindingSummary) (Ruling, error) {
	id := f.ID
	if f.decision != nil {
		dir = f.decision.run
		id = f.decision.finding
	}
	dir, id, err := t.follow(dir, id)
	if err != nil {
		return Ruling{}, err
	}
	rulings, err := t.rulingsOn(dir, id)
	if len(rulings) == 0 {
		return Ruling{}, err
	}
	return rulings[len(rulings)-1], nil
}
