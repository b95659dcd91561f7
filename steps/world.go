package steps

import (
	"cmp"
	"context"
	"errors"
	"time"

	"drive/engine"
	"drive/engine/relay"
	"drive/scenario"
)

type serverOptions struct {
	Action string `opt:"action,short,required" enum:"start,stop,kill,restart" doc:"With kill, the server gets no time to tidy up."`
}

var server = engine.Define(engine.Spec{
	Name:    "server",
	Summary: "Starts, stops, kills or restarts OpenCode's server, at the same address. It waits until the TUIs have noticed. Open calls are cancelled.",
	Example: "server: restart",
	Traits:  engine.UsesServer | engine.ChangesServer | engine.RestartsServer | engine.Launches,
}, func(ctx context.Context, b *engine.Branch, o serverOptions) error {
	if o.Action != "start" {
		if err := landBeforeFault(ctx, b); err != nil {
			return err
		}
		if err := b.StopServer(ctx, o.Action == "kill"); err != nil || o.Action != "restart" {
			return err
		}
	}
	return b.StartServer(ctx)
})

// landBeforeFault lets what earlier steps set going, such as the request for a title,
// arrive. It must not be caught by a fault on one run and escape it on the next.
func landBeforeFault(ctx context.Context, b *engine.Branch) (err error) {
	if b.Network.Faults() == (relay.Faults{}) {
		_, err = b.Settle(ctx, engine.Still)
	}
	return err
}

type openTuiOptions struct {
	Name     fileName           `opt:"name,short" default:"main" doc:"What later steps call it. The first TUI is main."`
	Viewport *scenario.Viewport `opt:"viewport" doc:"Its size, if not the scenario's."`
	Continue bool               `opt:"continue" doc:"Opens the newest session instead of the home screen."`
	Record   *scenario.Record   `opt:"record" doc:"Its video, if not as the scenario's \"record\" says."`
}

func (o openTuiOptions) Recording() *scenario.Record { return o.Record }

func (o openTuiOptions) Plan(s *engine.Survey) {
	if s.Declare(engine.TUIName, string(o.Name)); o.Continue {
		s.Add(engine.UsesServer)
	}
}

var openTui = engine.Define(engine.Spec{
	Name:    "openTui",
	Summary: "Opens another TUI on the same server, or another copy of the program. It becomes the current one.",
	Example: "openTui: {name: bob, continue: true}",
	Traits:  engine.UsesScreen | engine.Launches,
}, func(ctx context.Context, b *engine.Branch, o openTuiOptions) error {
	return b.OpenTUI(ctx, engine.TUIOptions{Name: string(o.Name), Viewport: o.Viewport, Continue: o.Continue, Record: o.Record})
})

func wantTUI(s *engine.Survey, name fileName) {
	if name != "" {
		s.Want(engine.TUIName, string(name), `Open it first, with "openTui: `+string(name)+`".`)
	}
}

type useTuiOptions struct {
	Name fileName `opt:"name,short,required" doc:"Which one."`
}

func (o useTuiOptions) Plan(s *engine.Survey) { wantTUI(s, o.Name) }

var useTui = engine.Define(engine.Spec{
	Name:    "useTui",
	Summary: "Makes an open TUI the one that the following steps act on.",
	Example: "useTui: main",
	Traits:  engine.UsesScreen,
}, func(_ context.Context, b *engine.Branch, o useTuiOptions) error {
	return b.UseTUI(string(o.Name))
})

type closeTuiOptions struct {
	Name fileName `opt:"name,short" doc:"Which one. The default is the current one."`
}

func (o closeTuiOptions) Plan(s *engine.Survey) { wantTUI(s, o.Name) }

var closeTui = engine.Define(engine.Spec{
	Name:    "closeTui",
	Summary: "Closes a TUI. If it was the current one, the oldest open TUI takes its place.",
	Example: "closeTui: bob",
	Traits:  engine.UsesScreen,
}, func(ctx context.Context, b *engine.Branch, o closeTuiOptions) error {
	return b.CloseTUI(ctx, string(o.Name))
})

type networkOptions struct {
	Word      string         `opt:"word,shortonly" enum:"drop,clear" doc:"drop breaks every open connection once; clear ends all faults. A TUI may be back before it shows the loss, unless refuseNew comes first."`
	Latency   *time.Duration `opt:"latency" doc:"Delays everything by this much, in each direction. Keys do not wait for it, so first wait for the screen that they are meant for."`
	Jitter    *time.Duration `opt:"jitter" doc:"Varies the delay by up to this much."`
	Blackhole *bool          `opt:"blackhole" doc:"Nothing gets through until it ends; then everything arrives."`
	RefuseNew *bool          `opt:"refuseNew" doc:"New connections are refused; open ones go on."`
}

func (o networkOptions) Validate() error {
	if o == (networkOptions{}) {
		return errors.New("this needs a fault, as in {latency: 200ms}, or the word drop or clear")
	}
	return nil
}

var network = engine.Define(engine.Spec{
	Name:    "network",
	Summary: "Lays faults on the network between the TUIs and the server. They add up until clear.",
	Example: "network: {latency: 200ms, jitter: 50ms}",
	Traits:  engine.UsesServer | engine.ChangesServer,
}, func(ctx context.Context, b *engine.Branch, o networkOptions) error {
	if err := landBeforeFault(ctx, b); err != nil {
		return err
	}
	if o.Word == "drop" {
		b.Network.Drop()
	}
	b.Network.Alter(func(f *relay.Faults) {
		if o.Word == "clear" {
			*f = relay.Faults{}
		}
		f.Latency, f.Jitter = *cmp.Or(o.Latency, &f.Latency), *cmp.Or(o.Jitter, &f.Jitter)
		f.Blackhole, f.RefuseNew = *cmp.Or(o.Blackhole, &f.Blackhole), *cmp.Or(o.RefuseNew, &f.RefuseNew)
	})
	return nil
})
