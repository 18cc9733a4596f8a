# A consumer passes account 012345678901's table on to a third account.
AWSTemplateFormatVersion: 2010-09-09
Description: Données partagées
Conditions:
  Never: !And [!Equals [a, b], !Condition Always]
  Always: !Equals [!Ref AWS::Region, !Ref AWS::Region]
Resources:
  Role:
    Type: AWS::IAM::Role
    Properties: { ManagedPolicyArns: ['arn:aws:iam::aws:policy/AmazonAthenaFullAccess'] }
  Read: &grant
    Type: AWS::LakeFormation::PrincipalPermissions
    Properties: &properties
      Principal:
        DataLakePrincipalIdentifier: !GetAtt Role.Arn
      Resource:
        Table:
          CatalogId: 012345678901
          DatabaseName: !Sub "sales_${AWS::AccountId}"
          Name: !Join [_, [données, 2024]]
      Permissions: [SELECT]
      PermissionsWithGrantOption: [SELECT]
  Twin:
    <<: *grant
    Condition: Never
  Onward:
    <<: *grant
    Properties:
      <<: *properties
      Principal:
        DataLakePrincipalIdentifier: 000000000777
