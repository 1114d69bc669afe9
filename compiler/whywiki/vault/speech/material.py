"""The labels of turns that hold material: text that was handed over rather than said.

Material is shown, searched and published as speech is, but it gives no title and no decision.
"""

PASTED, ATTACHMENT = "Pasted", "Attachment"
DOCUMENT, ARTIFACT, REPORT = "Document", "Artifact", "Report"
DOCUMENT_EDIT = "Document edit"  # a new passage, where the whole document is not known
MATERIAL_LABELS = frozenset({PASTED, ATTACHMENT, DOCUMENT, ARTIFACT, REPORT, DOCUMENT_EDIT})
