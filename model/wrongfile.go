package model

import "place/internal/table"

// checkKind returns an error if f's errors, which are among found, come from its being another of the tables.
func checkKind(f *table.File, found []*InputError) *InputError {
	return f.CheckKind(found, func(row table.Record) string {
		kind, hasHeader := classify(row), f.Layout.HeaderLine > 0
		if hasHeader {
			kind = classifyHeader(row) // by its pattern, a header of three names would be an instance
		}
		// An app with flat curves looks like a machine, and a header that starts with id or name suits both.
		if kind == machineSchema.Name && f.Schema.Name == appSchema.Name && (!hasHeader || isHeaderOf(appSchema, row)) {
			return ""
		}
		return kind
	})
}

func isHeaderOf(schema table.Schema, row table.Record) bool {
	_, err := schema.ParseHeader(row)
	return err == nil
}

// classifyHeader names the table that a row is a header of, or returns "".
func classifyHeader(row table.Record) string {
	// Machines and apps come last, since their headers may have any further columns.
	for _, schema := range []table.Schema{instanceSchema, ruleSchema, taskSchema, planSchemas[moveFields], planSchemas[batchFields], machineSchema, appSchema} {
		if isHeaderOf(schema, row) {
			return schema.Name
		}
	}
	return ""
}

// classify names the table that a row seems to be from: by its names if it is a header, or else
// by which fields are numbers. It returns "" if the row is like none.
func classify(row table.Record) string {
	if kind := classifyHeader(row); kind != "" {
		return kind
	}
	switch row.Pattern(cpuColumn + len(ContestResources())) {
	case "tccnnnn", "tcnnnnn", "tncnnnn":
		return appSchema.Name
	case "tnnnnnn":
		return machineSchema.Name
	case "tt", "ttt":
		return instanceSchema.Name
	case "ttn":
		return ruleSchema.Name
	case "tnnnn", "tnnnnt", "tnnnntt":
		return taskSchema.Name
	case "ntt", "ttnn":
		return planRowsName
	}
	return ""
}
