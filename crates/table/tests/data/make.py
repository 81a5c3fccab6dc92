"""Writes one synthetic table with pandas, ReadStat and R. Needs `readstat` and `Rscript`."""

import datetime
import subprocess

import pandas as pd
import pyreadstat

WARD = pd.DataFrame(
    {
        "name": ["Zoë", "Bob", "Eve", ""],
        "age": [61.5, 999, None, 47],
        "smoker": [1, 2, 9, 1],
        "seen": [datetime.date(1959, 12, 31), *[datetime.date(2024, 2, 29)] * 2, None],
    }
)
LABELS = {"age": {999: "Not measured"}, "smoker": {1: "None", 2: "Daily", 9: "Don't know"}}
R = """
ward <- data.frame(
  name = c("Zo\\u00eb", "Bob", "Eve", NA), age = c(61.5, 999, NA, 47),
  smoker = factor(c("None", "Daily", "Don't know", "None")),
  seen = as.Date(c("1959-12-31", "2024-02-29", "2024-02-29", NA)))
attributes(ward$age) <- list(labels = c("Not measured" = 999), class = "haven_labelled")
saveRDS(structure(ward, row.names = c(NA, 4L)), "subset.rds")
saveRDS(ward, "ward.rds")
save(ward, file = "ward.RData")
kinds <- data.frame(
  bed = 1:2, dose = sort(c(2.5, 1)), code = as.character(3:4), died = c(TRUE, NA),
  stay = as.difftime(c(36, 6), units = "hours"), day = sort(as.Date("2024-03-01") - 0:1),
  at = as.POSIXct("2024-01-31 09:05:00", tz = "UTC"), row.names = c("Ann", "Bob"))
kinds$tags <- list(1, 2:3)
saveRDS(kinds, "kinds.rds")
saveRDS(list(1, 2), "list.rds")
"""

dated = WARD.assign(seen=pd.to_datetime(WARD.seen))
for version, long_texts in [(114, None), (118, ["name"])]:
    options = {"convert_dates": {"seen": "td"}, "value_labels": LABELS, "write_index": False}
    dated.to_stata(f"ward-{version}.dta", version=version, convert_strl=long_texts, **options)

spss = {"variable_value_labels": {"smoker": LABELS["smoker"]}}
spss["missing_ranges"] = {"age": [{"lo": 990, "hi": 999}]}
pyreadstat.write_sav(WARD, "ward.sav", row_compress=True, **spss)
pyreadstat.write_sav(WARD, "ward.zsav", compress=True, **spss)

# SAS keeps labels in a catalogue apart from the data.
pyreadstat.write_xport(WARD, "ward.xpt", file_format_version=5, table_name="WARD")
subprocess.run(["readstat", "-f", "ward-114.dta", "ward.sas7bdat"], check=True)
subprocess.run(["Rscript", "-e", R], check=True)
