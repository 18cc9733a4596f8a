// examples/cross-region.ts in Java. With an argument, an app that grants DESCRIBE on a link and forgets its target.
import LIBRARY_PACKAGE.*;
import java.util.List;
import java.util.Map;
import software.amazon.awscdk.App;
import software.amazon.awscdk.Environment;
import software.amazon.awscdk.Stack;
import software.amazon.awscdk.services.iam.AccountRootPrincipal;
import software.amazon.awscdk.services.iam.Role;

public class Main {
    public static void main(String[] args) {
        App app = new App();
        Stack eu = stack(app, "Eu", "eu-west-1");
        LakeDatabase sales = LakeDatabase.named("sales", LakeResourceOptions.builder().catalogId("111122223333").region("eu-west-1").build());
        SharedDatabaseLink link = SharedDatabaseLink.Builder.create(eu, "Sales").target(sales).build();
        if (args.length == 0) {
            wire(eu, stack(app, "Us", "us-east-1"), sales, link);
        } else {
            new LakeFormationGrantSet(eu, "Readers").add(LakeGrantOptions.builder()
                .grantee(Role.fromRoleName(eu, "Analyst", "analyst"))
                .resource(link.getLinkResource())
                .permissions(List.of(LakePermission.DESCRIBE))
                .build());
        }
        app.synth();
    }

    static Stack stack(App app, String id, String region) {
        return Stack.Builder.create(app, id).env(Environment.builder().account("444455556666").region(region).build()).build();
    }

    static void wire(Stack eu, Stack us, LakeDatabase sales, SharedDatabaseLink link) {
        new DeployRoleAdministrator(eu, "DeployAdmin");
        new DeployRoleAdministrator(us, "DeployAdmin");

        AccountRootPrincipal root = new AccountRootPrincipal();
        Role analyst = Role.Builder.create(eu, "Analyst").assumedBy(root).build();
        Role auditor = Role.Builder.create(eu, "Auditor").assumedBy(root).build();
        Role intern = Role.Builder.create(eu, "Intern").assumedBy(root).roleName("intern").build();

        link.getGrants().read(analyst);
        link.getGrants().read(auditor, DatabaseLinkReadOptions.builder()
            .tables(List.of("orders", "customers"))
            .excludeColumns(Map.of("customers", List.of("email")))
            .build());

        CrossRegionTableLink orders = CrossRegionTableLink.Builder.create(us, "Orders")
            .target(sales.table("orders"))
            .database(TableLinkDatabase.Builder.create(us, "Links").databaseName("links").build().getDatabase())
            .linkName("eu_orders")
            .targetScope(eu)
            .build();
        orders.getGrants().read(intern, TableLinkReadOptions.builder().columns(List.of("id", "total")).build());

        LakeDatabase marts = LakeDatabase.named("marts");
        LakeEnforcement.assumeEnforced(eu, AssumeEnforcedOptions.builder().database(marts).build());
        marts.getGrants().read(analyst, DatabaseLinkReadOptions.builder().tags(Map.of("tier", List.of("open"))).anyDatabase(true).build());
    }
}
