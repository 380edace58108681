// Package export converts datasets to formats that other tools read: Parquet,
// JSON Lines and Minari. docs/exports.md describes them.
//
// Each export streams a [subset.Subset]. It overwrites nothing, and its files
// get their names only once all are written.
package export
