package steps

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"drive/engine"
	"drive/engine/opencode"
)

type expectMessagesOptions struct {
	User []string `opt:"user,short,required" doc:"Every message that the user has sent."`
}

var expectMessages = engine.Define(engine.Spec{
	Name:    "expectMessages",
	Summary: "Checks the server's own record of the user's messages. They must be exact, in order and there once each, over all top-level sessions.",
	Example: "expectMessages: {user: [First, Second]}",
	Traits:  engine.UsesServer,
}, func(ctx context.Context, b *engine.Branch, o expectMessagesOptions) error {
	return pollSettled(ctx, b, func() error {
		conversations, err := conversations(ctx, b)
		var got []string
		for _, conversation := range conversations {
			for _, message := range conversation.Messages {
				if conversation.Parent == "" && message.Role == "user" {
					got = append(got, message.Text)
				}
			}
		}
		if err != nil || slices.Equal(got, o.User) {
			return err
		}
		return engine.NotYetf("the server has other messages from the user.\nIt has:   %s\nExpected: %s", quoteAll(b, got), quoteAll(b, o.User))
	})
})

func conversations(ctx context.Context, b *engine.Branch) ([]opencode.Conversation, error) {
	client, err := b.API()
	if err != nil {
		return nil, err
	}
	return client.Conversations(ctx)
}

func quoteAll(b *engine.Branch, texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = b.Quote(text)
	}
	return cmp.Or(strings.Join(quoted, ", "), "none")
}
