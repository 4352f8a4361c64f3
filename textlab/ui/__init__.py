"""The only package that imports Streamlit: the shell, forms, job panels and the pages' parts."""
