package checklist

// What an item can be for.
const (
	ForCode      = "code"
	ForDocuments = "documents"
)

// An Item is one thing to look for. One agent works on it for each shard.
type Item struct {
	ID    string `yaml:"-"` // the file's name, in lower case, with no ordering number or extension
	Title string `yaml:"title"`
	Tests bool   `yaml:"tests,omitempty"` // it applies to test files too
	Text  string `yaml:"-"`

	For       string     `yaml:"for,omitempty" json:",omitzero"`   // "" is ForCode
	Paths     []string   `yaml:"paths,omitempty" json:",omitzero"` // globs; it reads these files alone
	Depths    Depths     `yaml:"depths,omitempty,flow" json:"-"`
	When      *Condition `yaml:"when,omitempty" json:",omitzero"`       // nil: always due
	ShowJudge bool       `yaml:"show_judge,omitempty" json:",omitzero"` // its text is a rule that the judge must know
	Together  bool       `yaml:"together,omitempty" json:",omitzero"`   // it shares a finder with other such items
	Role      Role       `yaml:",inline" json:",omitzero"`              // what differs from the reviewer's

	Source   string `yaml:"-" json:"-"`         // its file; "" if it is built in
	Folder   string `yaml:"-" json:",omitzero"` // the part of a monorepo whose item it is; it reads no other
	MemberOf string `yaml:"-" json:",omitzero"` // in a panel, the id of the item that it was made from

	parts []string // see Parts
}

// A Role says which model does one job.
type Role struct {
	Provider        string `yaml:"provider,omitempty" toml:"provider"` // an endpoint's name
	Model           string `yaml:"model,omitempty" toml:"model"`
	BackupProvider  string `yaml:"backup_provider,omitempty" toml:"backup_provider"`
	BackupModel     string `yaml:"backup_model,omitempty" toml:"backup_model"`
	ReasoningEffort string `yaml:"reasoning_effort,omitempty" toml:"reasoning_effort"`
	ServiceTier     string `yaml:"service_tier,omitempty" toml:"service_tier"`
}

// Scoped reports whether the item is only for some paths, or only for documents.
func (item Item) Scoped() bool {
	return len(item.Paths) > 0 || item.Folder != "" || item.For == ForDocuments
}
