package tool

import (
	"strings"
	"testing"
)

var (
	text      = Schema{Type: "string"}
	finding   = Schema{Type: "object", Properties: []Property{{"title", text}, {"line", Schema{Type: "integer"}}}}
	testTools = []Definition{
		{Name: "grep", Parameters: Schema{Properties: []Property{{"pattern", text}}, Required: []string{"pattern"}}},
		{Name: "submit", Parameters: Schema{
			Properties: []Property{{"findings", Schema{Type: "array", Items: &finding}}, {"summary", text}},
			Required:   []string{"findings"},
		}},
	}
)

const (
	list       = `[{"line":7,"title":"a < b's }"}]`
	answer     = `{"findings":` + list + `,"summary":"One."}`
	named      = `{"name": "submit", "arguments": ` + answer + `}`
	pythonList = `[{'line': 7, 'title': 'a < b\'s }'}]`
	mini       = miniMaxMark
)

// Each of these is the same call.
var families = map[string]string{
	"Hermes":        "<tool_call>\n" + named + "\n</tool_call>",
	"Llama 3":       `<|python_tag|>{"type": "function", "name": "submit", "parameters": ` + answer + `}`,
	"Llama 3.1":     `<function=submit>` + answer + `</function>`,
	"Llama 4":       `<|python_start|>[submit(findings=` + pythonList + `, summary="One.")]<|python_end|>`,
	"Mistral Nemo":  `[TOOL_CALLS][` + named + `]`,
	"Mistral 3":     `[TOOL_CALLS]submit[ARGS]` + answer,
	"Mistral 3.2":   `[TOOL_CALLS]submit[CALL_ID]a1b2c3d4e[ARGS]` + answer,
	"Magistral":     `[TOOL_CALLS]submit` + answer,
	"Granite":       `<|tool_call|>[` + named + `]`,
	"Phi-4":         `functools[` + named + `]`,
	"Command A":     `<|START_ACTION|>[{"tool_call_id": "0", "tool_name": "submit", "parameters": ` + answer + `}]<|END_ACTION|>`,
	"Nemotron 2":    `<TOOLCALL>[` + named + `]</TOOLCALL>`,
	"InternLM":      `<|action_start|><|plugin|>{"name": "submit", "parameters": ` + answer + `}<|action_end|>`,
	"LongCat":       `<longcat_tool_call>` + named + `</longcat_tool_call>`,
	"Apertus":       `<|tools_prefix|>[{"submit": ` + answer + `}]<|tools_suffix|>`,
	"the chat API":  `{"tool_calls": [{"id": "1", "function": ` + named + `}]}`,
	"a Python dict": `<tool_call>{'name': 'submit', 'arguments': {'findings': ` + pythonList + `, 'summary': 'One.'}}</tool_call>`,
	"arguments":     "```json\n" + answer + "\n```",
	"DeepSeek R1": "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>submit\n```json\n" + answer +
		"\n```<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
	"DeepSeek V3.1": `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>submit<｜tool▁sep｜>` + answer + `<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
	"DeepSeek V4": `<｜DSML｜tool_calls><｜DSML｜invoke name="submit"><｜DSML｜parameter name="findings" string="false">` + list +
		`</｜DSML｜parameter><｜DSML｜parameter name="summary" string="true">One.</｜DSML｜parameter></｜DSML｜invoke></｜DSML｜tool_calls>`,
	"Kimi K2": `<|tool_calls_section_begin|><|tool_call_begin|>functions.submit:0<|tool_call_argument_begin|>` + answer +
		`<|tool_call_end|><|tool_calls_section_end|>`,
	"Kimi K3": `<|open|>tools<|sep|><|open|>call tool="submit" index="1"<|sep|><|open|>argument key="findings" type="array"<|sep|>` + list +
		`<|close|>argument<|sep|><|open|>argument key="summary" type="string"<|sep|>One.<|close|>argument<|sep|><|close|>call<|sep|><|close|>tools<|sep|>`,
	"gpt-oss":             `<|start|>assistant<|channel|>commentary to=functions.submit <|constrain|>json<|message|>` + answer + `<|call|>`,
	"gpt-oss, name first": `<|start|>assistant to=functions.submit<|channel|>commentary json<|message|>` + answer + `<|call|>`,
	"Solar":               `<|tool_calls|><|tool_call:begin|>x1<|tool_call:name|>submit<|tool_call:args|>` + answer + `<|tool_call:end|>`,
	"Functionary":         ">>>submit\n" + answer,
	"Qwen3-Coder": "<tool_call>\n<function=submit>\n<parameter=findings>\n" + list +
		"\n</parameter>\n<parameter=summary>\nOne.\n</parameter>\n</function>\n</tool_call>",
	"Seed-OSS": `<seed:tool_call><function=submit><parameter=findings>` + pythonList +
		`</parameter><parameter=summary>One.</parameter></function></seed:tool_call>`,
	"MiniMax M2": `<minimax:tool_call><invoke name="submit"><parameter name="findings">` + list +
		`</parameter><parameter name="summary">One.</parameter></invoke></minimax:tool_call>`,
	"MiniMax M3": mini + `<tool_call>` + mini + `<invoke name="submit">` + mini + `<findings>` + mini + `<item>` + mini + `<line>7` + mini + `</line>` +
		mini + `<title>a < b's }` + mini + `</title>` + mini + `</item>` + mini + `</findings>` + mini + `<summary>One.` + mini + `</summary>` +
		mini + `</invoke>` + mini + `</tool_call>`,
	"Step 3": `<｜tool_call_begin｜>function<｜tool_sep｜><steptml:invoke name="submit"><steptml:parameter name="findings">` + list +
		`</steptml:parameter><steptml:parameter name="summary">One.</steptml:parameter></steptml:invoke><｜tool_call_end｜>`,
	"GLM": "<tool_call>submit\n<arg_key>findings</arg_key>\n<arg_value>" + list +
		"</arg_value>\n<arg_key>summary</arg_key>\n<arg_value>One.</arg_value>\n</tool_call>",
	"Hunyuan 3": `<tool_calls><tool_call>submit<tool_sep><arg_key>findings</arg_key><arg_value>` + list +
		`</arg_value><arg_key>summary</arg_key><arg_value>One.</arg_value></tool_call></tool_calls>`,
	"MiniCPM 5":     `<function name="submit"><param name="findings"><![CDATA[` + list + `]]></param><param name="summary">One.</param></function>`,
	"Gemma 4":       `<|tool_call>call:submit{findings:[{line:7,title:<|"|>a < b's }<|"|>}],summary:<|"|>One.<|"|>}<tool_call|>`,
	"FunctionGemma": `<start_function_call>call:submit{findings:[{line:7,title:<escape>a < b's }<escape>}],summary:<escape>One.<escape>}<end_function_call>`,
	"LFM2":          `<|tool_call_start|>[submit(findings=` + list + `, summary='''One.''')]<|tool_call_end|>`,
	"OLMo 3":        `<function_calls>submit(findings=` + list + `, summary="One.")</function_calls>`,
}

// understood describes the calls in a reply, with "!" for arguments that are unusable.
func understood(content, reasoning string, shown ...string) string {
	written := CallsInText(content, reasoning, testTools, shown)
	if written == nil {
		return ""
	}
	var calls []string
	for _, call := range written.Calls {
		arguments, err := CoerceArguments(call.Arguments, testTools[Index(testTools, call.Name)].Parameters)
		if err != nil {
			arguments = []byte("!")
		}
		calls = append(calls, call.Name+string(arguments))
	}
	return strings.Join(calls, " ")
}

func TestEveryFamilyIsUnderstoodWhereverItsCallStands(t *testing.T) {
	const want = "submit" + answer
	for family, call := range families {
		for place, reply := range map[string][2]string{
			"alone":          {call, ""},
			"in prose":       {"I see a map {\"a\": 1} and a list [1].\n" + call + "\nThat is all.", ""},
			"in reasoning":   {"", "That is enough.\n" + call},
			"before a word":  {"Done.", "That is enough.\n" + call},
			"after thinking": {"<think>Maybe grep(pattern='x').</think>" + call, ""},
			"in thinking":    {"<think>That is enough.\n" + call + "</think>", ""},
		} {
			if got := understood(reply[0], reply[1], `Call submit. The code has "submit" and "findings": in it.`); got != want {
				t.Errorf("%s, %s: got %s", family, place, got)
			}
		}
		if got := understood(call+"\n"+call, ""); got != want+" "+want {
			t.Errorf("%s, twice: got %s", family, got)
		}
		if written := CallsInText("Before.\n"+call+"\nAfter.", "", testTools, nil); written != nil && written.Prose != "Before.\nAfter." {
			t.Errorf("%s leaves the prose %q", family, written.Prose)
		}
	}
}

func TestACallThatBreaksOffIsNone(t *testing.T) {
	for family, call := range families {
		for end := strings.Index(call, "One."); end > 0; end -= 19 {
			if got := understood(call[:end], ""); got != "" {
				t.Errorf("%s: %s became %s", family, call[:end], got)
			}
		}
	}
}

func TestAQuotedCallIsNone(t *testing.T) {
	for family, call := range families {
		asComment := "11 + // " + strings.ReplaceAll(call, "\n", "\n12 + // ")
		asString := "11 + sample := " + string(Encode(call))
		for _, code := range []string{asComment, asString} {
			if got := understood("The test holds:\n"+call, "It has this:\n"+call, code); got != "" {
				t.Errorf("%s: got %s from %s", family, got, code)
			}
		}
		const own = `{"name":"grep","arguments":{"pattern":"x"}}`
		if got := understood("The test holds:\n"+call+"\nI will look.\n"+own, "", asComment); got != `grep{"pattern":"x"}` {
			t.Errorf("%s, beside the model's own call: got %s", family, got)
		}
	}
}

func TestWhatOnlyLooksLikeAnAnswer(t *testing.T) {
	const empty = `<tool_call>{"name":"submit","arguments":{"findings":[]}}</tool_call>`
	for name, c := range map[string]struct{ content, reasoning, want string }{
		"a draft":           {"", empty + "\nNo, there is one.\n" + named, "submit" + answer},
		"a draft, dropped":  {strings.Repeat("Line 7 divides by zero. ", 10), empty, ""},
		"a mention":         {"I would send `" + `{"name":"submit","arguments":{"findings":[]}}` + "` if it were clean.", "", ""},
		"a definition":      {`{"name":"submit","description":"Finish.","parameters":{"type":"object"}}`, "", ""},
		"content first":     {named, empty, "submit" + answer},
		"a tag in a value":  {`<function=grep><parameter=pattern></parameter> or </function></parameter></function>`, "", `grep{"pattern":"</parameter> or </function>"}`},
		"a thinking tag":    {`<tool_call>{"name":"grep","arguments":{"pattern":"</think>"}}</tool_call>`, "", `grep{"pattern":"</think>"}`},
		"a call in a value": {`[grep(pattern='` + empty + `')]`, "", "grep" + string(Encode(Object{"pattern": empty}))},
		"past the limit":    {strings.Repeat("x", maxSearchedBytes) + "\n" + named, "", ""},
		"endless nesting":   {strings.Repeat(`{"a":[`, 1000), "", ""},
	} {
		if got := understood(c.content, c.reasoning); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestOpenCallsAreBoundedByTheTextAfterThem(t *testing.T) {
	open := strings.Repeat("grep\n", 200)
	for length, want := range map[int]int{1000: 1, 200_000: 0} {
		if got := len(scan(open+strings.Repeat("x", length)+named, testTools)); got != want {
			t.Errorf("before %d bytes: %d calls, want %d", length, got, want)
		}
	}
}

func FuzzCallsInText(f *testing.F) {
	for _, call := range families {
		f.Add(call, "")
	}
	f.Fuzz(func(t *testing.T, content, reasoning string) {
		written := CallsInText(content, reasoning, testTools, nil)
		if written != nil && (len(written.Calls) == 0 || len(written.Calls) > MaxCalls) {
			t.Errorf("%d calls", len(written.Calls))
		}
	})
}
