"""What the tests share: data, figures, servers."""
