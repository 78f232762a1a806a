"""The hook that notebooks look for."""


class Displayable:
    """Shown in Jupyter as its page."""

    def _repr_html_(self) -> str:
        # An import against the layers, declared in pyproject.toml. Only a notebook gets here.
        from clusterproof.views.pages import notebook_html

        return notebook_html(self)
