"""Having a model read records and write articles. No build or query comes here."""
