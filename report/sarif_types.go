package report

// The part of SARIF 2.1.0 that report.sarif uses.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Automation struct {
			ID string `json:"id"`
		} `json:"automationDetails"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
	}
	sarifRule struct {
		ID    string    `json:"id"`
		Name  string    `json:"name"`
		Short sarifText `json:"shortDescription"`
		Full  sarifText `json:"fullDescription"`
		Help  sarifText `json:"help"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID        string `json:"ruleId"`
		RuleIndex     int    `json:"ruleIndex"`
		Level         string `json:"level"`
		BaselineState string `json:"baselineState,omitempty"`
		Message       struct {
			Text     string `json:"text"`
			Markdown string `json:"markdown"`
		} `json:"message"`
		Fixes        []sarifFix      `json:"fixes,omitempty"`
		Locations    []sarifLocation `json:"locations"`
		Related      []sarifLocation `json:"relatedLocations,omitempty"`
		Fingerprints struct {
			LineHash string `json:"primaryLocationLineHash"`
			Own      string `json:"reviewerFingerprint/v1"`
		} `json:"partialFingerprints"`
		Properties struct {
			ID       string `json:"id"`
			Severity string `json:"severity"`
			Verdict  string `json:"verdict"`
		} `json:"properties"`
	}
	sarifLocation struct {
		ID       int `json:"id,omitempty"`
		Physical struct {
			Artifact sarifArtifact `json:"artifactLocation"`
			Region   sarifRegion   `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifArtifact struct {
		URI string `json:"uri"`
	}
	sarifFix struct {
		Changes []sarifChange `json:"artifactChanges"`
	}
	sarifChange struct {
		Artifact     sarifArtifact      `json:"artifactLocation"`
		Replacements []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		Deleted  sarifRegion `json:"deletedRegion"`
		Inserted sarifText   `json:"insertedContent"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn,omitempty"` // exclusive
	}
	sarifText struct {
		Text string `json:"text"`
	}
)
