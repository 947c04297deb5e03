package forge

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"code.gitea.io/sdk/gitea"

	"reviewer/internal/problem"
)

// giteaAccess is what any account may learn about who works on a repository.
type giteaAccess struct {
	assignees []*gitea.User // all who can write, and the members of teams that may read pull requests
	// onlyWriters says that every assignee can write.
	onlyWriters  bool
	writingTeams []*gitea.Team
}

// CanWrite starts from those who can be assigned, since only an administrator may ask for a user's permission.
func (g *giteaForge) CanWrite(ctx context.Context, user User) (bool, error) {
	if err := g.loadAccess(ctx); err != nil {
		return false, err
	}
	isAssignee := slices.ContainsFunc(g.access.assignees, func(u *gitea.User) bool { return giteaUser(u) == user })
	if !isAssignee || g.access.onlyWriters {
		return isAssignee, nil
	}
	for _, team := range g.access.writingTeams {
		// Only a team's own members may ask, so a refusal says nothing.
		if _, _, err := g.in(ctx).GetTeamMember(team.ID, string(user)); err == nil {
			return true, nil
		}
	}
	level, resp, err := g.in(ctx).CollaboratorPermission(g.owner, g.repo, string(user))
	err = giteaError(resp, err, http.StatusForbidden)
	if errors.Is(err, ErrUnsupported) {
		return false, problem.Wrap(ErrAccessUnknown,
			"make the token's account an administrator of the repository, or put it in the writers' team "+
				"and give the token read:organization")
	}
	return level != nil && giteaWrites(level.Permission), err
}

func (g *giteaForge) loadAccess(ctx context.Context) error {
	if g.access != nil {
		return nil
	}
	assignees, resp, err := g.in(ctx).GetAssignees(g.owner, g.repo)
	if err != nil {
		return giteaError(resp, err)
	}
	teams, resp, err := g.in(ctx).GetRepoTeams(g.owner, g.repo)
	isPersonal := resp != nil && resp.StatusCode == http.StatusMethodNotAllowed
	err = giteaError(resp, err, giteaLacks...)
	if err != nil && !errors.Is(err, ErrUnsupported) {
		return err
	}
	writing := slices.DeleteFunc(withoutNulls(slices.Clone(teams)), func(team *gitea.Team) bool {
		return !giteaTeamWrites(team)
	})
	g.access = &giteaAccess{
		assignees:    assignees,
		onlyWriters:  isPersonal || err == nil && len(writing) == len(teams),
		writingTeams: writing,
	}
	return nil
}

// giteaTeamWrites reports whether a team may push. One that may write only issues, say, may not.
func giteaTeamWrites(team *gitea.Team) bool {
	if len(team.UnitsMap) == 0 { // a server that has no rights by unit
		return giteaWrites(team.Permission)
	}
	return giteaWrites(gitea.AccessMode(team.UnitsMap["repo.code"]))
}

func giteaWrites(mode gitea.AccessMode) bool {
	return mode == gitea.AccessModeWrite || mode == gitea.AccessModeAdmin || mode == gitea.AccessModeOwner
}
