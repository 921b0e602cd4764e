"""Each audit entry names the permissions that its query took."""

import sqlalchemy as sa
from alembic import op

revision = "0007_audit_areas"
down_revision = "0006_schedules"

_ROUTES = {
    "loans": ("cohort",),
    "credit": ("predict",),
    "law": ("statute", "case_search", "similar_cases", "case_outcome"),
}


def upgrade() -> None:
    op.add_column("audit", sa.Column("areas", sa.String, nullable=False, server_default=""))
    audit = sa.table("audit", sa.column("route"), sa.column("areas"))
    for area, routes in _ROUTES.items():
        op.execute(audit.update().where(audit.c.route.in_(routes)).values(areas=area))
