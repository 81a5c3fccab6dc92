"""One synthetic cohort in the layouts of public projects. Each must score as its clean CSV does."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

QUICK = ["--methods", "LogReg", "--repeats", "1", "--format", "json"]


def make_cohort(rows=160):
    rng = np.random.default_rng(0)
    age, marker = rng.normal(68, 13, rows).round().clip(20, 90), rng.gamma(4, 2, rows).round(1)
    died = rng.random(rows) < 1 / (1 + np.exp(-(age - 70) / 9 - (marker - 8) / 4))
    marker[rng.random(rows) < 0.1] = np.nan
    sex = rng.choice(["Female", "Male"], rows)
    return pd.DataFrame({"age": age.astype(int), "marker": marker, "sex": sex, "died": died * 1})


COHORT = make_cohort()


def table(gaps, outcomes=(0, 1), age=str, person="P-{:04}".format):
    """Rows of id, age, marker, sex and outcome. The words in `gaps` take turns."""
    return [
        [
            person(at + 1),
            age(row.age),
            gaps[at % len(gaps)] if np.isnan(row.marker) else row.marker,
            row.sex,
            outcomes[row.died],
        ]
        for at, row in enumerate(COHORT.itertuples())
    ]


def write(path, rows, delimiter, encoding="utf-8"):
    path.write_text("".join(delimiter.join(map(str, row)) + "\n" for row in rows), encoding)


def cbioportal(path):
    head = [
        ["#Patient Identifier", "Diagnosis Age", "Marker", "Sex", "Overall Survival Status"],
        ["#A patient's code.", "Age, in years.", "Serum marker.", "Sex", "Status at the end."],
        ["#STRING", "NUMBER", "NUMBER", "STRING", "STRING"],
        ["#1", 1, 1, 1, 1],
        ["PATIENT_ID", "AGE", "MARKER", "SEX", "OS_STATUS"],
    ]
    write(path, head + table(["[Not Available]", ""], ["0:LIVING", "1:DECEASED"]), "\t")
    return ["--targets", "OS_STATUS", "--positive", "1:DECEASED"]


def tcga_biotab(path):
    head = [
        ["bcr_patient_barcode", "age_at_diagnosis", "marker_value", "gender", "vital_status"],
        ["bcr_patient_barcode", "age_at_initial_diagnosis", "marker", "gender", "vital_status"],
        ["CDE_ID:101", "CDE_ID:102", "CDE_ID:", "CDE_ID:104", "CDE_ID:5"],
    ]
    gaps = ["[Not Available]", "[Not Evaluated]", "[Discrepancy]", "[Unknown]"]
    write(path, head + table(gaps, ["Alive", "Dead"], person="TCGA-ZZ-{:04}".format), "\t")
    return ["--targets", "vital_status", "--positive", "Dead"]


def genomic_data_commons(path):
    names = ["cases.submitter_id", "demographic.age_at_index", "tests.value", "demographic.gender"]
    rows = [[*row, "'--"] for row in table(["'--", "not reported"], ["Alive", "Dead"])]
    write(path, [[*names, "demographic.vital_status", "diagnoses.figo_stage"], *rows], "\t")
    return ["--targets", "demographic.vital_status", "--positive", "Dead"]


def redcap_labels(path):
    names = ["Record ID", "Age (years)", "Marker", "Sex", "Complete?", "Died?", "Complete?"]
    rows = table(["", "UNK", "NASK", "NI"], ["No", "Yes"], person=str)
    rows = [[*row[:4], "Complete", row[4], "Complete"] for row in rows]
    write(path, [names, *rows], ",", "utf-8-sig")
    return ["--targets", "Died?"]


def qualtrics(path):
    head = [
        ["ResponseId", "Q1", "Q2", "Q3", "Q4"],
        ["Response ID", "How old are you?", '"Your last result,\nif known"', "Sex", "Admitted?"],
        [f'"{{""ImportId"":""QID{at}""}}"' for at in range(5)],
    ]
    write(path, head + table([""], ["No", "Yes"], person="R_{:08x}".format), ",")
    return ["--targets", "Q4"]


def seer_case_listing(path):
    names = ["Patient ID", "Age recode with single ages and 90+", "Marker", "Sex", "Vital status"]
    rows = table(
        ["Blank(s)", "Unknown"],
        ["Alive", "Dead"],
        age=lambda age: "90+ years" if age == 90 else f"{age} years",
        person="{:08}".format,
    )
    write(path, [[f'"{cell}"' for cell in row] for row in [names, *rows]], ",")
    return ["--targets", "Vital status", "--positive", "Dead"]


def eicu(path):
    names = ["patientunitstayid", "age", "marker", "gender", "hospitaldischargestatus"]
    rows = table(
        [""],
        ["Alive", "Expired"],
        age=lambda age: "> 89" if age == 90 else age,
        person=lambda at: 141_000 + 13 * at,
    )
    write(path, [names, *rows], ",")
    return ["--targets", "hospitaldischargestatus", "--positive", "Expired"]


def psql_listing(path):
    rows = [["subject_id", "age", "marker", "sex", "expire_flag"], *table([""])]
    lines = [" " + " | ".join(f"{cell!s:>11}" for cell in row) for row in rows]
    lines.insert(1, "+".join(["-" * 13] * 5))
    path.write_text("\n".join(lines) + f"\n({len(COHORT)} rows)\n\n")
    return ["--targets", "expire_flag"]


def journal_supplement(path):
    book = openpyxl.Workbook()
    head = [
        ["Table S1. Characteristics of the patients"],
        [],
        ["Patient", "Age", "Marker", "Sex", "Death"],
        [None, "(years)", "(µg/L)"],
    ]
    for row in [*head, *table(["n.a.", "not done"], age=int), [], ["n.a., not available."]]:
        book.active.append(row)
    book.save(path)
    return ["--targets", "Death"]


def nhanes_transport(path):
    frame = pd.DataFrame(table([np.nan], age=int, person=lambda at: 83_000 + at))
    frame.columns = ["SEQN", "RIDAGEYR", "LBXMRK", "RIAGENDR", "MORTSTAT"]
    pyreadstat.write_xport(frame, path, file_format_version=5, table_name="DEMO")
    return ["--targets", "MORTSTAT"]


LAYOUTS = [
    cbioportal,
    tcga_biotab,
    genomic_data_commons,
    redcap_labels,
    qualtrics,
    seer_case_listing,
    eicu,
    psql_listing,
    journal_supplement,
    nhanes_transport,
]


def score(result):
    [scores] = result["scores"].values()
    [auroc] = scores.values()
    return auroc


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_public_layout_scores_as_the_clean_table(cli, tmp_path, layout):
    COHORT.to_csv(tmp_path / "clean.csv", index=False)
    clean = cli("evaluate", "clean.csv", "--targets", "died", "--out", "clean", *QUICK)
    read = cli("evaluate", "cohort", *layout(tmp_path / "cohort"), "--out", "run", *QUICK)
    assert score(json.loads(read.stdout)) == pytest.approx(score(json.loads(clean.stdout)))
