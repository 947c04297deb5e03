package acp

import (
	"fmt"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"reviewer/provider/fault"
)

// chooseModel sets the model and the reasoning effort that the conversation asks for. It goes through the protocol, so
// a name never becomes a part of a command line.
func (s *Session) chooseModel(options []sdk.SessionConfigOption) error {
	if model := s.conversation.Model; model != "" {
		var err error
		if id, offered := optionID(options, sdk.SessionConfigOptionCategoryModel); offered {
			options, err = s.setOption(id, model) // the efforts on offer depend on the model
		} else { // an earlier form of the protocol, which Gemini CLI speaks
			_, err = send[struct{}](s, "session/set_model", map[string]string{"sessionId": string(s.id), "modelId": model})
		}
		if err != nil {
			return s.refused("the model", model, err)
		}
	}
	id, offered := optionID(options, sdk.SessionConfigOptionCategoryThoughtLevel)
	if effort := s.conversation.Effort; effort != "" && offered {
		if _, err := s.setOption(id, effort); err != nil {
			return s.refused("the reasoning effort", effort, err)
		}
	}
	return nil
}

func optionID(options []sdk.SessionConfigOption, category sdk.SessionConfigOptionCategory) (sdk.SessionConfigId, bool) {
	at := slices.IndexFunc(options, func(option sdk.SessionConfigOption) bool {
		return option.Select != nil && option.Select.Category != nil && *option.Select.Category == category
	})
	if at < 0 {
		return "", false
	}
	return options[at].Select.Id, true
}

// setOption returns all the options that the agent offers afterwards.
func (s *Session) setOption(id sdk.SessionConfigId, value string) ([]sdk.SessionConfigOption, error) {
	choice := &sdk.SetSessionConfigOptionValueId{SessionId: s.id, ConfigId: id, Value: sdk.SessionConfigValueId(value)}
	request := sdk.SetSessionConfigOptionRequest{ValueId: choice}
	answer, err := send[sdk.SetSessionConfigOptionResponse](s, sdk.AgentMethodSessionSetConfigOption, request)
	return answer.ConfigOptions, err
}

// refused makes a fatal error of the agent's refusal of a setting. Any other error stays as it is.
func (s *Session) refused(setting, value string, err error) error {
	if f, ok := fault.As(err); !ok || f.Kind != fault.Transient || !s.process.isRunning() {
		return err
	}
	return &fault.Error{
		Kind:   fault.BadModel,
		Text:   fmt.Sprintf("%s %q cannot be chosen: %v", setting, value, err),
		Advice: "use the agent's own name for it, or leave it out to get the agent's choice",
	}
}
