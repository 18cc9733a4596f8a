"""A consumer account reads another account's eu-west-1 database, from there and from us-east-1."""

from aws_cdk import App, Environment, Stack
from aws_cdk import aws_iam as iam
from cdk_lakeformation_links import (
    CrossRegionTableLink,
    DeployRoleAdministrator,
    LakeDatabase,
    LakeEnforcement,
    SharedDatabaseLink,
    TableLinkDatabase,
)

ACCOUNT = "444455556666"

app = App()
eu = Stack(app, "Eu", env=Environment(account=ACCOUNT, region="eu-west-1"))
us = Stack(app, "Us", env=Environment(account=ACCOUNT, region="us-east-1"))

# Each Region has its own deploy role and its own administrators.
DeployRoleAdministrator(eu, "DeployAdmin")
DeployRoleAdministrator(us, "DeployAdmin")

assumed_by = iam.AccountRootPrincipal()
analyst = iam.Role(eu, "Analyst", assumed_by=assumed_by)
auditor = iam.Role(eu, "Auditor", assumed_by=assumed_by)
intern = iam.Role(eu, "Intern", assumed_by=assumed_by, role_name="intern")

sales = LakeDatabase.named("sales", catalog_id="111122223333", region="eu-west-1")

link = SharedDatabaseLink(eu, "Sales", target=sales)
link.grants.read(analyst)
link.grants.read(auditor, tables=["orders", "customers"], exclude_columns={"customers": ["email"]})

orders = CrossRegionTableLink(
    us,
    "Orders",
    target=sales.table("orders"),
    database=TableLinkDatabase(us, "Links", database_name="links").database,
    link_name="eu_orders",
    target_scope=eu,
)
orders.grants.read(intern, columns=["id", "total"])

# The account's own data needs no link. Tags limit nobody under IAM-only control, so say that it is off.
marts = LakeDatabase.named("marts")
LakeEnforcement.assume_enforced(eu, database=marts)
# Another app attaches the tag, so the grant may reach other databases too.
marts.grants.read(analyst, tags={"tier": ["open"]}, any_database=True)

app.synth()
