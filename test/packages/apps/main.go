// examples/cross-region.ts in Go. With an argument, an app that grants DESCRIBE on a link and forgets its target.
package main

import (
	"os"

	lake "LIBRARY_MODULE"
	"github.com/aws/aws-cdk-go/awscdk/v2"
	iam "github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/jsii-runtime-go"
)

func main() {
	defer jsii.Close()
	app := awscdk.NewApp(nil)
	eu := stack(app, "Eu", "eu-west-1")
	sales := lake.LakeDatabase_Named(jsii.String("sales"), &lake.LakeResourceOptions{
		CatalogId: jsii.String("111122223333"),
		Region:    jsii.String("eu-west-1"),
	})
	link := lake.NewSharedDatabaseLink(eu, jsii.String("Sales"), &lake.SharedDatabaseLinkProps{Target: sales})
	if len(os.Args) == 1 {
		wire(eu, stack(app, "Us", "us-east-1"), sales, link)
	} else {
		lake.NewLakeFormationGrantSet(eu, jsii.String("Readers"), nil).Add(&lake.LakeGrantOptions{
			Grantee:     iam.Role_FromRoleName(eu, jsii.String("Analyst"), jsii.String("analyst"), nil),
			Resource:    link.LinkResource(),
			Permissions: &[]lake.LakePermission{lake.LakePermission_DESCRIBE},
		})
	}
	app.Synth(nil)
}

func stack(app awscdk.App, id string, region string) awscdk.Stack {
	env := &awscdk.Environment{Account: jsii.String("444455556666"), Region: &region}
	return awscdk.NewStack(app, &id, &awscdk.StackProps{Env: env})
}

func wire(eu awscdk.Stack, us awscdk.Stack, sales lake.LakeDatabase, link lake.SharedDatabaseLink) {
	lake.NewDeployRoleAdministrator(eu, jsii.String("DeployAdmin"), nil)
	lake.NewDeployRoleAdministrator(us, jsii.String("DeployAdmin"), nil)

	root := iam.NewAccountRootPrincipal()
	analyst := iam.NewRole(eu, jsii.String("Analyst"), &iam.RoleProps{AssumedBy: root})
	auditor := iam.NewRole(eu, jsii.String("Auditor"), &iam.RoleProps{AssumedBy: root})
	intern := iam.NewRole(eu, jsii.String("Intern"), &iam.RoleProps{AssumedBy: root, RoleName: jsii.String("intern")})

	link.Grants().Read(analyst, nil)
	link.Grants().Read(auditor, &lake.DatabaseLinkReadOptions{
		Tables:         jsii.Strings("orders", "customers"),
		ExcludeColumns: &map[string]*[]*string{"customers": jsii.Strings("email")},
	})

	links := lake.NewTableLinkDatabase(us, jsii.String("Links"), &lake.TableLinkDatabaseProps{DatabaseName: jsii.String("links")})
	orders := lake.NewCrossRegionTableLink(us, jsii.String("Orders"), &lake.CrossRegionTableLinkProps{
		Target:      sales.Table(jsii.String("orders")),
		Database:    links.Database(),
		LinkName:    jsii.String("eu_orders"),
		TargetScope: eu,
	})
	orders.Grants().Read(intern, &lake.TableLinkReadOptions{Columns: jsii.Strings("id", "total")})

	open := map[string]*[]*string{"tier": jsii.Strings("open")}
	marts := lake.LakeDatabase_Named(jsii.String("marts"), nil)
	lake.LakeEnforcement_AssumeEnforced(eu, &lake.AssumeEnforcedOptions{Database: marts})
	marts.Grants().Read(analyst, &lake.DatabaseLinkReadOptions{Tags: &open, AnyDatabase: jsii.Bool(true)})
}
