package workflow

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"drive/engine/events"
	"drive/engine/report"
)

// flushLimit is how long a collector that does not answer can delay the end of drive.
const flushLimit = 5 * time.Second

// Spans exports a run as an OpenTelemetry trace, named by the conventions for generative AI.
// It holds no prompt, answer, or input or result of a tool.
type Spans struct {
	provider *sdktrace.TracerProvider
	root     trace.Span
	agents   map[int]*agentSpans
}

type agentSpans struct {
	agent, chat trace.Span
	calls       map[string]trace.Span
}

// WantsSpans reports whether the standard variables name a collector.
func WantsSpans() bool {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"), os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")) != "" &&
		!strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") && strings.Contains(cmp.Or(os.Getenv("OTEL_TRACES_EXPORTER"), "otlp"), "otlp")
}

// NewSpans starts the trace. Trouble with the collector goes to warnings, and never fails the run.
func NewSpans(ctx context.Context, run Record, warnings io.Writer) (*Spans, error) {
	if cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL"), os.Getenv("OTEL_EXPORTER_OTLP_PROTOCOL")) == "grpc" {
		return nil, fmt.Errorf("drive exports over HTTP, not gRPC. Set OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=http/protobuf, with the collector's HTTP endpoint")
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { fmt.Fprintln(warnings, "drive: spans were not exported:", report.Flat(err.Error())) }))
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, err
	}
	service, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", "drive")), resource.WithFromEnv())
	if err != nil {
		return nil, err
	}
	s := &Spans{provider: sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(service)), agents: map[int]*agentSpans{}}
	s.root = s.start(nil, "invoke_workflow", "gen_ai.workflow.name", run.Name, run.Started)
	s.root.SetAttributes(attribute.String("drive.run.id", run.ID))
	return s, nil
}

func (s *Spans) start(parent trace.Span, operation, nameKey, name string, at time.Time, options ...trace.SpanStartOption) trace.Span {
	options = append(options, trace.WithTimestamp(at), trace.WithAttributes(attribute.String("gen_ai.operation.name", operation), attribute.String(nameKey, name)))
	_, span := s.provider.Tracer("drive").Start(trace.ContextWithSpan(context.Background(), parent), operation+" "+name, options...)
	return span
}

func end(span trace.Span, at time.Time, failed bool, attributes ...attribute.KeyValue) {
	if span == nil || !span.IsRecording() {
		return
	}
	if span.SetAttributes(attributes...); failed {
		span.SetStatus(codes.Error, "")
		span.SetAttributes(attribute.String("error.type", "_OTHER"))
	}
	span.End(trace.WithTimestamp(at))
}

// Show starts or ends the span that the news is about.
func (s *Spans) Show(news News) error {
	if news.Kind == events.Started {
		// A label may be the start of a prompt.
		s.agents[news.Number] = &agentSpans{agent: s.start(s.root, "invoke_agent", "gen_ai.agent.id", fmt.Sprint(news.Number), news.Time), calls: map[string]trace.Span{}}
	}
	a := s.agents[news.Number]
	if a == nil {
		return nil
	}
	switch news.Kind {
	case events.Requested:
		end(a.chat, news.Time, true)
		provider, model, _ := strings.Cut(news.Name, "/")
		a.chat = s.start(a.agent, "chat", "gen_ai.request.model", model, news.Time, trace.WithSpanKind(trace.SpanKindClient))
		a.chat.SetAttributes(attribute.String("gen_ai.provider.name", provider))
	case events.Responded:
		if news.Failed {
			news.Text = "error"
		}
		end(a.chat, news.Time, news.Failed, attribute.StringSlice("gen_ai.response.finish_reasons", []string{news.Text}),
			attribute.Int("gen_ai.usage.input_tokens", news.InputTokens), attribute.Int("gen_ai.usage.output_tokens", news.OutputTokens))
	case events.Called:
		a.calls[news.ID] = s.start(a.agent, "execute_tool", "gen_ai.tool.name", news.Name, news.Time, trace.WithAttributes(attribute.String("gen_ai.tool.call.id", news.ID)))
	case events.Returned:
		end(a.calls[news.ID], news.Time, news.Failed)
		delete(a.calls, news.ID)
	case events.Ended, events.Stopped, events.Restored:
		for _, call := range a.calls {
			end(call, news.Time, true)
		}
		failed := news.Failed || news.Kind == events.Stopped
		end(a.chat, news.Time, failed)
		end(a.agent, news.Time, failed, attribute.String("gen_ai.conversation.id", news.ID), attribute.Bool("drive.restored", news.Kind == events.Restored))
		delete(s.agents, news.Number)
	}
	return nil
}

// End sends what is left.
func (s *Spans) End(run Record) error {
	end(s.root, time.Now(), run.State != Done)
	ctx, cancel := context.WithTimeout(context.Background(), flushLimit)
	defer cancel()
	if err := s.provider.Shutdown(ctx); err != nil {
		otel.Handle(err)
	}
	return nil
}
