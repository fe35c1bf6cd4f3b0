package model

import "place/internal/table"

// checkKind returns an error if f's errors, which are among found, come from its being another of the tables.
func checkKind(f *table.File, found []*InputError) *InputError {
	return f.CheckKind(found, func(row table.Record) string {
		kind := classify(row)
		// Without a header, an app with flat curves looks like a machine.
		if kind == machineSchema.Name && f.Schema.Name == appSchema.Name && f.Layout.HeaderLine == 0 {
			return ""
		}
		return kind
	})
}

// classify names the table that a row seems to be from: by its names if it is a header, or else
// by which fields are numbers. It returns "" if the row is like none.
func classify(row table.Record) string {
	for _, schema := range []table.Schema{machineSchema, appSchema, instanceSchema, ruleSchema, taskSchema, planSchemas[moveFields], planSchemas[batchFields]} {
		if _, err := schema.ParseHeader(row); err == nil {
			return schema.Name
		}
	}
	switch row.Pattern(len(appSchema.Columns)) {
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
