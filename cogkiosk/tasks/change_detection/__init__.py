"""Visual working memory capacity, by change detection with a single probe."""
