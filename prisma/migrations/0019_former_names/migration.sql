-- AlterTable
ALTER TABLE "objects" ADD COLUMN     "formerNames" JSON;

-- AlterTable
ALTER TABLE "columns" ADD COLUMN     "formerNames" JSON;
