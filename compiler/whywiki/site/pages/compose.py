"""What the compiled pages of one wiki share."""

from functools import cached_property

from whywiki.model import Record
from whywiki.site.pages.elements import Parts
from whywiki.site.pages.page import Page
from whywiki.site.pages.project_lists import ProjectLists
from whywiki.site.pages.record_page import record_page


class Composer(Parts):
    def record(self, record: Record) -> Page:
        """Compose a record's page, all but its turns."""
        return record_page(record, self)

    @cached_property
    def project_lists(self) -> ProjectLists:
        """Each project's events, and the lines that show them."""
        return ProjectLists(self)
