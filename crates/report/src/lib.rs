//! One result as text, JSON, CSV, Markdown, LaTeX or HTML.
