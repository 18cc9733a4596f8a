Parameters:
  Producer: { Type: String }
  Stage: { Type: String }
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
Resources:
  Settings:
    Type: AWS::LakeFormation::DataLakeSettings
    Properties: { MutationType: APPEND, Admins: [{ DataLakePrincipalIdentifier: !Sub 'arn:aws:iam::${AWS::AccountId}:role/deploy' }] }
  Analyst:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: { Statement: [{ Effect: Allow, Action: 'sts:AssumeRole', Principal: { Service: glue.amazonaws.com } }] }
  Links:
    Type: AWS::Glue::Database
    Properties: { CatalogId: !Ref AWS::AccountId, DatabaseInput: { Name: links, CreateTableDefaultPermissions: [] } }
  SalesLink:
    Type: AWS::Glue::Database
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Metadata: { owner: finance }
    Properties:
      CatalogId: !Ref AWS::AccountId
      DatabaseInput: { Name: sales_link, TargetDatabase: { CatalogId: !Ref Producer, DatabaseName: sales } }
  OrdersLink:
    Type: AWS::Glue::Table
    Properties:
      CatalogId: !Ref AWS::AccountId
      DatabaseName: !Ref Links
      TableInput:
        Name: Orders
        Parameters: { a.b: c }
        TargetTable: { DatabaseName: !Join ['_', [raw, !Ref Stage]], Name: orders, Region: us-east-1 }
  SeesSales:
    Type: AWS::LakeFormation::PrincipalPermissions
    DependsOn: Settings
    Properties:
      Principal: { DataLakePrincipalIdentifier: !GetAtt Analyst.Arn }
      Resource: { Database: { CatalogId: !Ref AWS::AccountId, Name: sales_link } }
      Permissions: [DESCRIBE]
      PermissionsWithGrantOption: []
  ReadsPeople:
    Type: AWS::LakeFormation::PrincipalPermissions
    DependsOn: SeesSales
    Properties:
      Catalog: !Ref AWS::AccountId
      Principal: { DataLakePrincipalIdentifier: !GetAtt Analyst.Arn }
      Resource: { TableWithColumns: { CatalogId: !Ref Producer, DatabaseName: sales, Name: people, ColumnNames: [name, id] } }
      Permissions: [SELECT]
      PermissionsWithGrantOption: []
  WritesEvents:
    Type: AWS::LakeFormation::PrincipalPermissions
    DeletionPolicy: Retain
    Properties:
      Principal: { DataLakePrincipalIdentifier: !Sub 'arn:${AWS::Partition}:iam::${AWS::AccountId}:role/etl' }
      Resource: { Table: { CatalogId: !Ref AWS::AccountId, DatabaseName: !ImportValue Events, Name: !Select [0, !Split ['-', !Ref Stage]] } }
      Permissions: [SELECT, INSERT]
      PermissionsWithGrantOption: []
  Legacy:
    Type: AWS::LakeFormation::Permissions
    DependsOn: WritesEvents
    Condition: IsProd
    Properties:
      DataLakePrincipal: { DataLakePrincipalIdentifier: !Sub 'arn:${AWS::Partition}:iam::${AWS::AccountId}:role/janitor' }
      Resource: { DatabaseResource: { Name: !Ref SalesLink } }
      Permissions: [DROP]
Outputs:
  Link: { Value: !Ref SalesLink }
