"""What an article reports of its compounds, genes and diseases."""
