package forgetest

import (
	"testing"

	"code.gitea.io/sdk/gitea"
)

// GiteaWithTeams starts a Gitea on which an organisation owns the repositories "shop" and "closed". Bot and Author are
// in a team that writes, Maintainer in another, and Outsider in one that reads only "shop". It returns the
// organisation's address, and three tokens: Bot's, one of the same team that may read organisations, and an
// administrator's.
func GiteaWithTeams(t *testing.T) (address, plain, seesItsTeam, administrator string) {
	const organisation = "firm"
	g := startGitea(t).(*giteaSite)
	owner := g.as(giteaOwner)
	_, _, err := owner.CreateOrg(gitea.CreateOrgOption{Name: organisation})
	g.check(err)
	for _, name := range []string{giteaRepo, "closed"} {
		_, _, err = owner.CreateOrgRepo(organisation, gitea.CreateRepoOption{Name: name})
		g.check(err)
	}
	addTeam := func(access gitea.AccessMode, members ...string) {
		team, _, err := owner.CreateTeam(organisation, gitea.CreateTeamOption{
			Name: "with-" + members[0], Permission: access, IncludesAllRepositories: access == gitea.AccessModeWrite,
			UnitsMap: map[string]string{"repo.code": string(access), "repo.pulls": string(access)},
		})
		g.check(err)
		_, err = owner.AddTeamRepository(team.ID, organisation, giteaRepo)
		g.check(err)
		for _, member := range members {
			_, err := owner.AddTeamMember(team.ID, member)
			g.check(err)
		}
	}
	addTeam(gitea.AccessModeWrite, Bot, Author)
	addTeam(gitea.AccessModeWrite, Maintainer)
	addTeam(gitea.AccessModeRead, Outsider)
	return g.url + "/" + organisation, g.Token(), g.tokenOf(Author), g.tokenOf(giteaOwner)
}

// A Drafter is a Site on which a person can begin a review.
type Drafter interface {
	Draft(user, path string, line int, body string)
}

func (g *giteaSite) Draft(user, path string, line int, body string) {
	_, _, err := g.as(user).CreatePullReview(giteaOwner, giteaRepo, 1, gitea.CreatePullReviewOptions{
		State: gitea.ReviewStatePending, Body: body,
		Comments: []gitea.CreatePullReviewComment{{Path: path, NewLineNum: int64(line), Body: body}},
	})
	g.check(err)
}
