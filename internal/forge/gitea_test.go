package forge

import (
	"errors"
	"testing"

	"reviewer/internal/forge/forgetest"
)

func TestGiteaReadersInATeamCannotWrite(t *testing.T) {
	t.Parallel()
	address, plain, seesItsTeam, administrator := forgetest.GiteaWithTeams(t)
	users := [4]User{forgetest.Author, forgetest.Maintainer, forgetest.Outsider, "stranger"}
	for name, test := range map[string]struct {
		repo, token string
		want        [4]string
	}{
		"plain":         {"shop", plain, [4]string{"unknown", "unknown", "unknown", "no"}},
		"sees its team": {"shop", seesItsTeam, [4]string{"yes", "unknown", "unknown", "no"}},
		"administrator": {"shop", administrator, [4]string{"yes", "yes", "no", "no"}},
		"only writers":  {"closed", plain, [4]string{"yes", "yes", "no", "no"}},
	} {
		opened, err := Connect(address+"/"+test.repo+"/pulls/1", envOf(map[string]string{TokenVariable: test.token}))
		noError(t, err)
		var got [4]string
		for i, user := range users {
			switch canWrite, err := opened.CanWrite(t.Context(), user); {
			case errors.Is(err, ErrAccessUnknown) && !canWrite:
				got[i] = "unknown"
			case err != nil:
				t.Fatal(err)
			case canWrite:
				got[i] = "yes"
			default:
				got[i] = "no"
			}
		}
		if got != test.want {
			t.Errorf("%s: %v are %v, want %v", name, users, got, test.want)
		}
	}
}
