// Package schemas holds the published JSON Schemas.
package schemas

import _ "embed" // The schemas are part of the binary.

// Results describes the file that -json writes.
//
//go:embed results.schema.json
var Results []byte

// Scenario describes a scenario file.
//
//go:embed scenario.schema.json
var Scenario []byte
