package precheck_test

import "testing"

const projectFile = "App.xcodeproj/project.pbxproj"

func project(names ...string) string {
	text := ""
	for _, name := range names {
		text += "1A = {isa = PBXFileReference; path = \"" + name + "\"; sourceTree = \"<group>\"; };\n"
	}
	return text
}

func TestXcodeSources(t *testing.T) {
	t.Parallel()
	app := files{projectFile: project("A.swift", "B.swift"), "App/A.swift": "// a\n", "App/B.swift": "// b\n"}
	added := files{"App/New View.swift": "// new\n"}
	synced := "2B = {isa = PBXFileSystemSynchronizedRootGroup;\n path = App; };\n"
	run(t, map[string]scenario{
		"not listed":   {app, added, []string{"xcode-source App/New View.swift:1"}},
		"still listed": {app, files{"App/B.swift": deleted}, []string{"xcode-source " + projectFile + ":2"}},
		"listed":       {app, with(added, files{projectFile: project("A.swift", "B.swift", "New View.swift")}), nil},
		"synchronised": {with(app, files{projectFile: app[projectFile] + synced}), added, nil},
		"in a package": {app, files{"App/Kit/Package.swift": "// kit\n", "App/Kit/Sources/C.swift": "// c\n"}, nil},
	})
}

func TestXcodeResources(t *testing.T) {
	t.Parallel()
	app := files{
		"Main.storyboard": `<viewController storyboardIdentifier="Home"/>` + "\n",
		"Assets.xcassets/logo.imageset/Contents.json": "{}\n",
		"en.lproj/Localizable.strings":                `"home.title" = "Home";` + "\n",
		"Old.swift":                                   `UIImage(named: "lost")` + "\n",
	}
	lookUps := func(storyboard, screen, image, key string) files {
		return files{"A.swift": `UIStoryboard(name: "` + storyboard + `", bundle: nil)` + "\n" +
			`s.instantiateViewController(withIdentifier: "` + screen + `")` + "\n" +
			`UIImage(named: "` + image + `")` + "\n" + `NSLocalizedString("` + key + `", comment: "")` + "\n"}
	}
	run(t, map[string]scenario{
		"letter case": {app, lookUps("Main", "Home", "Logo", "Home.title"), []string{"xcode-resource A.swift:4"}},
		"declared":    {app, lookUps("Main", "Home", "logo", "home.title"), nil},
		"misspelt": {app, lookUps("Mian", "Hone", "lgoo", "home.titel"), []string{
			"xcode-resource A.swift:1", "xcode-resource A.swift:2", "xcode-resource A.swift:3", "xcode-resource A.swift:4",
		}},
		"kept elsewhere": {nil, lookUps("Main", "Home", "logo", "home.title"), nil},
		"not new, or not ours": {app, files{
			"Old.swift": `let a = UIImage(named: "lost")` + "\n" + `UIImage(named: "x", in: other)` + "\n" + `// UIImage(named: "y")` + "\n",
		}, nil},
	})
}
